import numpy as np
def fill_table(n, m, allowed):
    N = max(n, m)
    good = [False] * (N + 1)
    for k in range(2, N + 1):
        good[k] = any(allowed(a, k - a) and not good[a] and not good[k - a] for a in range(1, k))
    table = [[good[i] or good[j] for j in range(m + 1)] for i in range(n + 1)]
    return np.array(table)

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
