"""An incorrect solution to ALLERGY, for trying `cargo xtask stress`: it cooks the largest dish first."""
import sys

tokens = iter(sys.stdin.read().split())


def read_names(count):
    return {next(tokens) for _ in range(count)}


for _ in range(int(next(tokens))):
    friend_count, dish_count = int(next(tokens)), int(next(tokens))
    uncovered = read_names(friend_count)
    dishes = [read_names(int(next(tokens))) for _ in range(dish_count)]
    menu_size = 0
    while uncovered:
        uncovered -= max(dishes, key=lambda eaters: len(eaters & uncovered))
        menu_size += 1
    print(menu_size)
