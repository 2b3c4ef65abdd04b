"""Recipes, samplers, losses and one trainer a method."""
