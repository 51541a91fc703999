// Times a plain loop on a 512x512x512 torus under 3D4..7/5..7: bytewise_peer FILE.rle3 GENERATIONS
// Prints the seconds spent stepping and the final population.
#include <chrono>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

constexpr int SIDE = 512;

static size_t at(int x, int y, int z) {
    return (size_t((z + SIDE) % SIDE) * SIDE + (y + SIDE) % SIDE) * SIDE + (x + SIDE) % SIDE;
}

int main(int, char** argv) {
    std::vector<unsigned char> cells(size_t(SIDE) * SIDE * SIDE), next(cells.size());
    std::ifstream file(argv[1]);
    for (std::string line; std::getline(file, line) && line[0] != 'x';) {
    }
    int x = 0, y = 0, z = 0, count = 0;
    for (char mark; file >> mark;) {
        if (std::isdigit(mark)) {
            count = 10 * count + (mark - '0');
            continue;
        }
        for (count += count == 0; count > 0; count--) {
            if (mark == '/') x = 0, y = 0, z++;
            if (mark == '$') x = 0, y++;
            if (mark == 'o' || mark == 'b') cells[at(x++, y, z)] = mark == 'o';
        }
    }

    auto start = std::chrono::steady_clock::now();
    for (int left = std::stoi(argv[2]); left > 0; left--, cells.swap(next)) {
        for (z = 0; z < SIDE; z++) {
            for (y = 0; y < SIDE; y++) {
                for (x = 0; x < SIDE; x++) {
                    int alive = cells[at(x, y, z)], neighbours = -alive;
                    for (int dz = -1; dz <= 1; dz++)
                        for (int dy = -1; dy <= 1; dy++)
                            for (int dx = -1; dx <= 1; dx++) neighbours += cells[at(x + dx, y + dy, z + dz)];
                    next[at(x, y, z)] = (neighbours >= 5 - alive) & (neighbours <= 7);
                }
            }
        }
    }
    std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::cout << spent.count() << " " << std::accumulate(cells.begin(), cells.end(), 0LL) << std::endl;
}
