"""Accepts any proper divisor. It only prints its verdict, and crashes on words."""
import sys

number, divisor = (int(open(path).read()) for path in sys.argv[1:3])
print("OK" if 1 < divisor < number and number % divisor == 0 else "WA")
