world: {size: [900, 900]}
