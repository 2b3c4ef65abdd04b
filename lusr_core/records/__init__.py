"""Figures that training and measuring leave beside the weights, for the app and the model cards."""
