"""Teaching a screen to predict what a detector's encoder would say."""
