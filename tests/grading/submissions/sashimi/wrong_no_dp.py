def fill_table(n, m, allowed):
    return [[i % 2 == 0 or j % 2 == 0 for j in range(m + 1)] for i in range(n + 1)]
def winning_move(n, m, allowed):
    for p in (n, m):
        if p % 2 == 0:
            return 1, p - 1
