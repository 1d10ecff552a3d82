# Wrong: right but cubic, beside a blank table of 1,000 by 1,000.
def fill_table(n, m):
    size = max(n, m)
    table = [[False] * 1000 for _ in range(1000)]
    by_total = [[] for _ in range(2 * size + 1)]  # the results of all the splits of a plate
    for total in range(2, 2 * size + 1):
        for i in range(max(1, total - size), min(size, total - 1) + 1):
            j = total - i
            table[i][j] = False in by_total[i] + by_total[j]
            by_total[total].append(table[i][j])
    return table

def winning_move(n, m):
    for plate in (n, m):
        if plate % 2 == 0:
            return (plate - 1, 1)
    return None
