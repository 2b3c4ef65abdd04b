"""What a recipe can say, for each method."""
