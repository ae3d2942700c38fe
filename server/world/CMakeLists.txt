# From the bottom up. A folder can include from those before it and from no other. One that is not
# listed, such as herding/, can include from them all, and nothing can include from it.
set(layers state actor attachment lifecycle ground flock pushing trigger game walker screen script route
           vehicle)

drover_layered_module(world LAYERS ${layers} LINKS scene nav crowd motion os sandbox)
