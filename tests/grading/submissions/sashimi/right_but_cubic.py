def fill_table(n, m, allowed):
    N = max(n, m)
    t = [[None] * (N + 1) for _ in range(N + 1)]
    for s in range(2, 2 * N + 1):
        for i in range(max(1, s - N), min(N, s - 1) + 1):
            j = s - i
            opts = []
            for k in range(1, i):
                if allowed(k, i - k):
                    opts.append(t[k][i - k])
            for k in range(1, j):
                if allowed(k, j - k):
                    opts.append(t[k][j - k])
            t[i][j] = False in opts
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
