// Prints handles as every message and save writes them. It is out of line so that the header need not include
// <ostream>.

#include <weft/base/entity.hpp>

#include <ostream>

namespace weft {

std::string to_string(Entity entity) {
    if (!entity) return "null";
    return std::to_string(detail::slot_of(entity)) + 'v' + std::to_string(detail::generation_of(entity));
}

std::ostream& operator<<(std::ostream& stream, Entity entity) {
    return stream << to_string(entity);
}

}  // namespace weft
