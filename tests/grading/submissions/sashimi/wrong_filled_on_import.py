MAX = 270
T = [[False] * (MAX + 1) for _ in range(MAX + 1)]
for s in range(2, 2 * MAX + 1):
    for i in range(max(1, s - MAX), min(MAX, s - 1) + 1):
        j = s - i
        T[i][j] = any(not T[a][p - a] for p in (i, j) for a in range(1, p // 2 + 1))
def fill_table(n, m, allowed):
    return [row[:m + 1] for row in T[:n + 1]]

def winning_move(n, m, allowed):
    t = fill_table(max(n, m), max(n, m), allowed)
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not t[a][p - a]:
                return (a, p - a)
    return None
