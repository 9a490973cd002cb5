# Python functions count as writes, unless the entry that names their file says otherwise.
format: 1

include:
  - file: basics.py
    effect: read
