"""Few-shot detection: whose known writing does a text resemble?"""
