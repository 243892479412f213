// Holds the switch between the copies of loops. It is zero until this file's statics are initialised, so a
// loop that runs earlier takes the portable copy.

#include <weft/base/dispatch.hpp>

namespace weft {

std::uint64_t detail::avx2_copies = detail::processor_has_avx2() ? 1 : 0;

void set_vector_dispatch(bool enabled) {
    detail::store_relaxed(detail::avx2_copies, enabled && detail::processor_has_avx2() ? 1 : 0);
}

std::string_view instruction_set() {
    return detail::uses_avx2_copies() ? "avx2" : detail::baseline_instruction_set();
}

}  // namespace weft
