def fill_table(n, m, allowed):
    N = max(n, m)
    t = [[False] * (N + 1) for _ in range(N + 1)]
    parts = [[a for a in range(1, p // 2 + 1) if allowed(a, p - a)] for p in range(N + 1)]
    for s in range(2, 2 * N + 1):
        for i in range(max(1, s - N), min(N, s - 1) + 1):
            t[i][s - i] = any(not t[a][p - a] for p in (i, s - i) for a in parts[p])
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
