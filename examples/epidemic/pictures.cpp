// The pictures are drawn into plain pixels, so they need no window and no graphics library on a cluster. stb
// gives the letters and the PNG format.

#include "pictures.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

namespace epidemic {
namespace {

using Color = std::array<std::uint8_t, 3>;
constexpr Color paper{255, 255, 255};
constexpr Color ink{40, 40, 40};
constexpr Color faint{225, 225, 225};

struct Series {
    const char* name;
    std::uint64_t Census::* count;
    Color color;
};

/// The first four are in the order of `Phase`. People who are colour-blind can tell these colours apart.
constexpr std::array<Series, 5> all_series{{{"susceptible", &Census::susceptible, {86, 180, 233}},
                                            {"exposed", &Census::exposed, {240, 200, 40}},
                                            {"infectious", &Census::infectious, {213, 60, 0}},
                                            {"recovered", &Census::recovered, {0, 110, 85}},
                                            {"isolated", &Census::isolated, {204, 121, 167}}}};

class Canvas {
public:
    Canvas(int width, int height) : width_(width), height_(height), pixels_(index_of(0, height), paper) {}

    void fill(int left, int top, int width, int height, Color color) {
        for (int y = std::max(top, 0); y < std::min(top + height, height_); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + width, width_); ++x)
                pixels_[index_of(x, y)] = color;
        }
    }

    void line(double x, double y, double to_x, double to_y, Color color) {
        const int dots = 1 + static_cast<int>(std::max(std::abs(to_x - x), std::abs(to_y - y)));
        for (int dot = 0; dot <= dots; ++dot) {
            const double part = static_cast<double>(dot) / dots;
            fill(static_cast<int>(std::lerp(x, to_x, part)) - 1,
                 static_cast<int>(std::lerp(y, to_y, part)) - 1, 3, 3, color);
        }
    }

    static int width_of(std::string text) { return stb_easy_font_width(text.data()) * zoom; }

    void write(int left, int top, std::string text) {
        // The font gives a rectangle for each stroke, as four corners of four floats.
        std::vector<std::array<float, 16>> strokes(text.size() * 16);
        strokes.resize(static_cast<std::size_t>(
            stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                static_cast<int>(strokes.size() * sizeof strokes[0]))));
        const auto pixels = [](float length) { return static_cast<int>(length) * zoom; };
        for (const std::array<float, 16>& at : strokes)
            fill(left + pixels(at[0]), top + pixels(at[1]), pixels(at[8] - at[0]), pixels(at[9] - at[1]),
                 ink);
    }

    void legend(int left, int top, std::span<const Series> series) {
        for (const Series& each : series) {
            fill(left, top, 14, 14, each.color);
            write(left + 20, top, each.name);
            left += width_of(each.name) + 44;
        }
    }

    [[nodiscard]] std::string to_png() const {
        std::string bytes;
        const auto append = [](void* all, void* more, int size) {
            static_cast<std::string*>(all)->append(static_cast<const char*>(more),
                                                   static_cast<std::size_t>(size));
        };
        if (stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 0) == 0)
            throw std::bad_alloc{};
        return bytes;
    }

private:
    static constexpr int zoom = 2;

    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
    }

    int width_;
    int height_;
    std::vector<Color> pixels_;
};

/// The least of 1, 2, 5, 10, 20 and so on that cuts the range into at most six parts.
std::uint64_t tick_for(std::uint64_t range) {
    for (std::uint64_t power = 1;; power *= 10) {
        for (const std::uint64_t tick : {power, 2 * power, 5 * power}) {
            if (tick * 6 >= range) return tick;
        }
    }
}

/// The cases count threefold, since they are few and are what one looks for.
Color blend(const std::array<std::uint64_t, 4>& counts) {
    constexpr std::array<std::uint64_t, 4> weights{1, 3, 3, 1};
    Color color{};
    for (std::size_t channel = 0; channel < color.size(); ++channel) {
        std::uint64_t sum = 0;
        std::uint64_t total = 0;
        for (std::size_t phase = 0; phase < counts.size(); ++phase) {
            sum += counts[phase] * weights[phase] * all_series[phase].color[channel];
            total += counts[phase] * weights[phase];
        }
        color[channel] = static_cast<std::uint8_t>(sum / total);
    }
    return color;
}

}  // namespace

Map& Map::operator+=(const Map& other) {
    cells = other.cells;
    for (const auto& [cell, more] : other.counts) {
        std::array<std::uint64_t, 4>& own = counts[cell];
        std::ranges::transform(own, more, own.begin(), std::plus{});
    }
    return *this;
}

Map survey(weft::shard::Simulation& simulation, const Parameters& parameters) {
    const float side = side_of(parameters);
    // A cell holds several people, and is a whole number of pixels wide.
    std::uint32_t cells = 384;
    while (cells > 3 && static_cast<float>(cells) > side / (2 * reach)) cells /= 2;
    const auto cell_of = [&](float at) {
        return std::min(cells - 1, static_cast<std::uint32_t>(at / side * static_cast<float>(cells)));
    };
    return simulation.sum([&](const weft::World& tile) {
        Map map{cells, {}};
        tile.query<const weft::space::Transform, const Health>().each(
            [&](const weft::space::Transform& at, const Health& health) {
                const std::uint32_t cell = cell_of(at.position.y) * cells + cell_of(at.position.x);
                ++map.counts[cell].at(static_cast<std::size_t>(health.phase));
            });
        return map;
    });
}

std::string draw_curves(std::span<const Census> history) {
    constexpr int left = 150;
    constexpr int top = 64;
    constexpr int width = 760;
    constexpr int height = 420;
    Canvas canvas{left + width + 50, top + height + 70};
    std::uint64_t most = 1;
    for (const Census& census : history) {
        for (const Series& series : all_series) most = std::max(most, census.*series.count);
    }
    const std::uint64_t last = std::max<std::uint64_t>(history.size() - 1, 1);
    const auto part = [](std::uint64_t of, std::uint64_t all) {
        return static_cast<double>(of) / static_cast<double>(all);
    };
    const auto x_of = [&](std::uint64_t step) { return left + width * part(step, last); };
    const auto y_of = [&](std::uint64_t count) { return top + height - height * part(count, most); };

    for (std::uint64_t count = 0; count <= most; count += tick_for(most)) {
        const auto y = static_cast<int>(y_of(count));
        canvas.fill(left, y, width, 1, faint);
        canvas.write(left - 10 - Canvas::width_of(std::to_string(count)), y - 7, std::to_string(count));
    }
    for (std::uint64_t step = 0; step <= last; step += tick_for(last)) {
        const auto x = static_cast<int>(x_of(step));
        canvas.fill(x, top, 1, height, faint);
        canvas.write(x - Canvas::width_of(std::to_string(step)) / 2, top + height + 12, std::to_string(step));
    }
    canvas.write(left + width / 2 - 22, top + height + 40, "step");
    canvas.write(left - 10 - Canvas::width_of("people"), 20, "people");
    canvas.legend(left + 20, 20, all_series);
    for (const Series& series : all_series) {
        for (std::size_t step = 0; step < history.size(); ++step) {
            const std::size_t before = step == 0 ? 0 : step - 1;
            canvas.line(x_of(before), y_of(history[before].*series.count), x_of(step),
                        y_of(history[step].*series.count), series.color);
        }
    }
    return canvas.to_png();
}

std::string draw_map(const Map& map, std::uint64_t step) {
    constexpr int margin = 16;
    constexpr int top = 48;
    constexpr int side = 768;
    Canvas canvas{side + 2 * margin, top + side + margin};
    canvas.legend(margin, margin, std::span{all_series}.first(4));
    const std::string title = "step " + std::to_string(step);
    canvas.write(margin + side - Canvas::width_of(title), margin, title);
    canvas.fill(margin, top, side, side, faint);
    const int size = side / static_cast<int>(map.cells);
    for (const auto& [cell, counts] : map.counts) {
        canvas.fill(margin + static_cast<int>(cell % map.cells) * size,
                    top + static_cast<int>(cell / map.cells) * size, size, size, blend(counts));
    }
    return canvas.to_png();
}

void fail_to_write(const std::filesystem::path& path) {
    const std::string cause = std::generic_category().message(errno);
    throw weft::Error{path.string() + " cannot be written: " + cause + "."};
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
    std::ofstream file{path, std::ios::binary};
    if (!file.write(contents.data(), static_cast<std::streamsize>(contents.size())).flush())
        fail_to_write(path);
}

}  // namespace epidemic
