# Debian drops old versions of its packages, so pinning them would break the build.
ignored:
  - DL3008
