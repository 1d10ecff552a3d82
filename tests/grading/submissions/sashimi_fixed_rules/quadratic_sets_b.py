# Right: each cell looks its plates up in a set.
def fill_table(n, m):
    size = max(n, m)
    good = [False] * (size + 1)  # whether this plate has a winning split
    for plate in range(2, size + 1):
        for k in range(1, plate):
            if not good[k] and not good[plate - k]:
                good[plate] = True
    winning = {plate for plate in range(size + 1) if good[plate]}
    return [[i in winning or j in winning for j in range(m + 1)] for i in range(n + 1)]

def winning_move(n, m):
    for plate in (n, m):
        if plate % 2 == 0:
            return (plate - 1, 1)
    return None
