// Runs one pattern on lifelib, and prints the engine's seconds and the population.
//
//     driver tiles|hashlife|streamlife RULE FILE GENERATIONS
//
// lifelib's Python module offers only its HashLife, which would lose every soup by default. Its
// tile engine is in the headers of the same package, so this program calls both directly.
#include <chrono>
#include <cstdio>

#include "pattern2.h"
#include "streamlife.h"
#include "upattern.h"

using Clock = std::chrono::steady_clock;
constexpr int MEMORY_MB = 4000;
constexpr int MODULUS = 1000000007;

static void report(Clock::time_point start, Clock::time_point end, long population) {
    std::printf("%.6f %ld\n", std::chrono::duration<double>(end - start).count(), population);
}

template <int Layers, typename Universe>
static void run_tiles(std::string rule, std::string file, uint64_t generations) {
    apg::lifetree<uint32_t, Layers> tree(MEMORY_MB);
    apg::pattern pattern(&tree, file);
    std::vector<apg::bitworld> layers;
    for (int i = 0; i < Layers; i++) layers.push_back(pattern.flatlayer(i));
    Universe universe;
    universe.insertPattern(layers);
    auto start = Clock::now();
    universe.advance(apg::rule2int(rule), 0, generations);
    auto end = Clock::now();
    report(start, end, universe.totalPopulation());
}

template <typename Tree> static void run_tree(std::string file, uint64_t generations) {
    Tree tree(MEMORY_MB);
    apg::pattern pattern(&tree, file);
    auto start = Clock::now();
    apg::pattern after = pattern.advance(generations);
    auto end = Clock::now();
    report(start, end, after.popcount(MODULUS));
}

// Its general tile, for any rule, has a layer for each bit of a state.
template <int Layers> using General = apg::upattern<apg::UTile<Layers, Layers>, 16>;
using Totalistic = apg::upattern<apg::VTile28, 28>;

int main(int, char **arguments) {
    std::string engine = arguments[1], rule = arguments[2], file = arguments[3];
    uint64_t generations = std::stoull(arguments[4]);
    if (engine == "hashlife")
        run_tree<apg::lifetree<uint32_t, 1>>(file, generations);
    else if (engine == "streamlife")
        run_tree<apg::streamtree<uint32_t, 1>>(file, generations);
    else if (rule.find_first_not_of("bs012345678") == std::string::npos)
        run_tiles<1, Totalistic>(rule, file, generations);
    else if (rule[0] == 'b')
        run_tiles<1, General<1>>(rule, file, generations);
    else if (rule[1] == '3')
        run_tiles<2, General<2>>(rule, file, generations);
    else
        run_tiles<3, General<3>>(rule, file, generations);
}
