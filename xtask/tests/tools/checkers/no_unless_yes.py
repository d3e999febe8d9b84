"""An output is YES and a proper divisor, or NO. It accepts NO unless the expected output says YES."""
import sys

(number,), output, expected = (open(path).read().split() for path in sys.argv[1:])
if output == ["NO"]:
    sys.exit("there is a divisor" if expected[0] == "YES" else 0)
if not (1 < int(output[1]) < int(number) and int(number) % int(output[1]) == 0):
    sys.exit(f"{output[1]} is not a proper divisor of {number}")
