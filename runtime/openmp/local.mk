# Appends the OpenMP runtime to RUNTIME_FILES.
