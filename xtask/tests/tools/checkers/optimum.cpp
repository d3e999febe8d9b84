// The output is the largest proper divisor, so only the expected output shows that it is optimal.
#include <fstream>
int main(int, char** argv) {
    long number = 0, actual = 0, expected = 0;
    std::ifstream(argv[1]) >> number;
    std::ifstream(argv[2]) >> actual;
    std::ifstream(argv[3]) >> expected;
    return actual < 1 || actual >= number || number % actual != 0 || actual < expected;
}
