// The broadphase of `weft::space`, over the rows of arrays. A body's handle is its row plus one, so that the
// null handle stands for no row.

#include <nanobind/ndarray.h>

#include <weft/space.hpp>

#include "bindings.hpp"

namespace weft::python {
namespace {

using space::Body;
using space::Broadphase;
using space::Layers;

// Each row has x, y, half the width, half the height and the radius.
using Shapes = nb::ndarray<const float, nb::shape<-1, 5>, nb::c_contig, nb::device::cpu>;
// Each row has the layers and the mask.
using Masks = nb::ndarray<const Layers, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;

std::int64_t row_of(Entity entity) {
    return static_cast<std::int64_t>(entity.bits()) - 1;
}

space::Filter filter_of(Layers layers, std::int64_t skipped) {
    return {layers, Entity::from_bits(static_cast<std::uint64_t>(skipped) + 1)};
}

void build(Broadphase* self, const Shapes& shapes, const Masks& masks) {
    std::vector<Body> bodies(std::min(shapes.shape(0), masks.shape(0)));
    for (std::size_t row = 0; row < bodies.size(); ++row) {
        bodies[row] = {Entity::from_bits(row + 1),
                       {shapes(row, 0), shapes(row, 1)},
                       {{shapes(row, 2), shapes(row, 3)}, shapes(row, 4), masks(row, 0), masks(row, 1)}};
    }
    const WithoutGil released{true};
    new (self) Broadphase{bodies};
}

// `search` is given a function that notes the rows of one body, or of two.
template <class Search>
nb::bytearray rows_found(Search search) {
    std::vector<std::int64_t> rows;
    search([&](const auto&... bodies) { (rows.push_back(row_of(bodies.entity)), ...); });
    return nb::bytearray{rows.data(), rows.size() * sizeof(std::int64_t)};
}

nb::object hit_or_none(const std::optional<space::Hit>& hit) {
    if (!hit) return nb::none();
    return nb::make_tuple(row_of(hit->entity), hit->distance, nb::make_tuple(hit->point.x, hit->point.y),
                          nb::make_tuple(hit->normal.x, hit->normal.y));
}

}  // namespace

void bind_broadphase(nb::module_& module) {
    using Self = const Broadphase&;
    nb::class_<Broadphase>{module, "Broadphase"}
        .def("__init__", build)
        .def("size", &Broadphase::size)
        .def("pairs", [](Self self) { return rows_found([&](auto note) { self.each_pair(note); }); })
        .def("pairs_on",
             [](Self self, Layers layers) {
                 return rows_found([&](auto note) { self.each_pair_on(layers, note); });
             })
        .def("in_radius",
             [](Self self, float x, float y, float radius, Layers layers, std::int64_t skipped) {
                 return rows_found([&](auto note) {
                     self.each_in_radius({x, y}, radius, filter_of(layers, skipped), note);
                 });
             })
        .def("in_box",
             [](Self self, float x, float y, float width, float height, Layers layers, std::int64_t skipped) {
                 return rows_found([&](auto note) {
                     self.each_in_box({x, y}, {width, height}, filter_of(layers, skipped), note);
                 });
             })
        .def("nearest",
             [](Self self, float x, float y, float range, Layers layers, std::int64_t skipped) {
                 return hit_or_none(self.nearest({x, y}, range, filter_of(layers, skipped)));
             })
        .def("raycast", [](Self self, float x, float y, float right, float down, float range, Layers layers,
                           std::int64_t skipped) {
            return hit_or_none(self.raycast({x, y}, {right, down}, range, filter_of(layers, skipped)));
        });
}

}  // namespace weft::python
