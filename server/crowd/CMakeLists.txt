drover_module(crowd LINKS geometry os)

# Only these files may use the wider instructions, and they run only once the processor is known
# to have them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set_source_files_properties(kernel_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(kernel_avx512.c PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()
