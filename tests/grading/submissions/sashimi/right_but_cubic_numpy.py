import numpy as np
def fill_table(n, m, allowed):
    N = max(n, m)
    parts = [np.array([a for a in range(1, p) if allowed(a, p - a)], dtype=int) for p in range(N + 1)]
    t = np.zeros((N + 1, N + 1), dtype=bool)
    for s in range(2, 2 * N + 1):
        for i in range(max(1, s - N), min(N, s - 1) + 1):
            j = s - i
            t[i, j] = not (t[parts[i], i - parts[i]].all() and t[parts[j], j - parts[j]].all())
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
