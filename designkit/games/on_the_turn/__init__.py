"""On the Turn: cooks share a fridge whose contents sink from fresh to off to the bin."""
