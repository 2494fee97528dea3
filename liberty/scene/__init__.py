"""What the user describes: disks, obstacles, bonds, fields and edits."""
