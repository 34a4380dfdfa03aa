"""What the tests share: players, films, traces, servers and browsers."""
