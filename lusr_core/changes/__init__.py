"""Style change detection: where does another hand take over?"""
