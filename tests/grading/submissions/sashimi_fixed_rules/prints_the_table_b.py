# Right: the whole table is printed after each cell.
def fill_table(n, m):
    size = max(n, m)
    table = [[False] * (size + 1) for _ in range(size + 1)]
    leaves_loss = [False] * (2 * size + 1)
    for total in range(2, 2 * size + 1):
        for i in range(max(1, total - size), min(size, total - 1) + 1):
            j = total - i
            table[i][j] = leaves_loss[i] or leaves_loss[j]
            print("total", total, "i", i, "j", j, "first", leaves_loss[i], "second", leaves_loss[j],
                  "so", table[i][j])
            print(table)
            if not table[i][j]:
                leaves_loss[total] = True
    return table

def winning_move(n, m):
    for plate in (n, m):
        if plate % 2 == 0:
            return (plate - 1, 1)
    return None
