class Table:
    def __init__(self, n, m):
        self.rows = [[False] * (m + 1) for _ in range(n + 1)]
    def __getitem__(self, i):
        return self.rows[i]
    def __len__(self):
        return len(self.rows)
def fill_table(n, m, allowed):
    N = max(n, m)
    good = [False] * (N + 1)
    for k in range(2, N + 1):
        good[k] = any(allowed(a, k - a) and not good[a] and not good[k - a] for a in range(1, k))
    t = Table(n, m)
    for i in range(1, n + 1):
        for j in range(1, m + 1):
            t[i][j] = good[i] or good[j]
    return t

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
