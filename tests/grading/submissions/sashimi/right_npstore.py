import numpy as np
def fill_table(n, m, allowed):
    N = max(n, m)
    good = [False] * (N + 1)
    for k in range(2, N + 1):
        for a in range(1, k):
            if allowed(a, k - a) and not good[a] and not good[k - a]:
                good[k] = True
    t = np.zeros((n + 1, m + 1), dtype=bool)
    for i in range(1, n + 1):
        for j in range(1, m + 1):
            t[i, j] = good[i] or good[j]
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
