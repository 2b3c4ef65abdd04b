"""The writer baseline: is a text unlike its writer's earlier work?"""
