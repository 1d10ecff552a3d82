def fill_table(n, m, allowed):
    N = max(n, m)
    t = [[True] * (N + 1) for _ in range(N + 1)]
    for i in range(1, N + 1):
        for j in range(1, N + 1):
            t[i][j] = any(allowed(a, p - a) and not t[a][p - a] for p in (i, j) for a in range(1, p))
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
