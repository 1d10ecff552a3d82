# Wrong: right but cubic, since each cell sums lists of up to N results.
def fill_table(n, m):
    size = max(n, m)
    table = [[False] * (size + 1) for _ in range(size + 1)]
    by_total = [[] for _ in range(2 * size + 1)]  # the results of all the splits of a plate
    for total in range(2, 2 * size + 1):
        for i in range(max(1, total - size), min(size, total - 1) + 1):
            j = total - i
            table[i][j] = sum(by_total[i]) + sum(by_total[j]) < i + j - 2
            by_total[total].append(table[i][j])
    return table

def winning_move(n, m):
    for plate in (n, m):
        if plate % 2 == 0:
            return (plate - 1, 1)
    return None
