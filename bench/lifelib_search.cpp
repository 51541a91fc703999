// Times lifelib on 16x16 soups: its tile engine until the population is periodic, then its classifier.
//     lifelib_search SOUPS
// Prints the seconds spent and the number of objects.
#include <chrono>
#include <iostream>
#include <map>
#include <random>
#include <string>

#include "classifier.h"
#include "upattern.h"

#ifdef __AVX512F__
using Universe = apg::upattern<apg::VTile44, 28, 44>;
#else
using Universe = apg::upattern<apg::VTile28, 28>;
#endif

int main(int, char** argv) {
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::base_classifier<1> classifier(&tree, "b3s23");
    std::mt19937_64 random(1);
    int64_t objects = 0;
    auto start = std::chrono::steady_clock::now();
    for (int left = std::stoi(argv[1]); left > 0; left--) {
        Universe universe;
        for (int block = 0; block < 4; block++) universe.emplace_uint64(0, block % 2 * 8, block / 2 * 8, random());
        for (int age = 0, same = 0, before = -1; same < 3 && age < 100000; age += 36) {
            universe.advance(0, 0, 36);
            int population = universe.totalPopulation();
            same = population == before ? same + 1 : 0, before = population;
        }
        universe.clearHistory();
        universe.advance(0, 1, 12);
        std::vector<apg::bitworld> layers(2);
        universe.extractPattern(layers);
        for (const auto& entry : classifier.census(layers, nullptr)) objects += entry.second;
    }
    std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::cout << spent.count() << " " << objects << std::endl;
}
