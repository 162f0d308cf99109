# What goes into dist/silly-memory.pyz. build.py reads this file; paths are relative to it.

[archive]
output = dist/silly-memory.pyz
interpreter = /usr/bin/env python3
entry_point = silly_memory.cli:main
# Runs ahead of shiv's bootstrap, which would unpack the archive into ~/.shiv.
first_entry = shims/archive-entry.py
largest_bytes = 30000000

[package]
# shims/ and weights/ are linked into the package, and are copied with it.
source = src/silly_memory
exclude = __pycache__ *.pyc .DS_Store *.silly-tmp
notices = LICENSE NOTICE

[model]
# Pinned by weights/manifest.json, and converted once into the cache.
cache = .cache
member_folder = model
