"""One Processing algorithm per file. Heavy imports wait until a tool runs."""
