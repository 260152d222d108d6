"""Each network's JSON as events. Nothing here touches a network, a store or a clock."""
