drover_module(bot_script LINKS motion model nav os sandbox source)
