"""Installing LUSR on a desktop, and writing it out as a Space. These need only the standard library."""
