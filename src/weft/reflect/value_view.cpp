// The parts of the view of a value that no loop over many values needs to have inline: the ranges of
// integers, finding a part by its position, and the memory of a temporary value.

#include <weft/reflect/detail/value_view.hpp>

#include <bit>
#include <memory>
#include <new>
#include <vector>

#include <weft/base/error.hpp>
#include <weft/reflect/type.hpp>

namespace weft::detail {

std::string IntegerRange::text() const {
    return join(
        {"from ", std::to_string(static_cast<std::int64_t>(lowest)), " to ", std::to_string(highest)});
}

std::optional<ValueView> ValueView::insert(const ValueView& key) const {
    void* value = type_->insert(place_, key.place_);
    return value != nullptr ? std::optional{ValueView{type_->element(), value}} : std::nullopt;
}

std::size_t measure_bit_field(const Description& record, void (*set)(void*, std::uint64_t)) {
    // The sample lies in zeroed memory, so that its padding can be read too.
    std::vector<unsigned char> memory(record.size + record.alignment);
    void* sample = memory.data();
    std::size_t room = memory.size();
    record.construct(std::align(record.alignment, record.size, sample, room));
    const Finally destroy{[&] { record.destroy(sample); }};
    const auto ones_with = [&](std::uint64_t bits) {
        set(sample, bits);
        std::size_t ones = 0;
        for (const unsigned char byte : memory) ones += static_cast<std::size_t>(std::popcount(byte));
        return ones;
    };
    const std::size_t with_all = ones_with(~std::uint64_t{0});
    return with_all - ones_with(0);
}

IntegerRange IntegerRange::of(const Description& type, std::size_t width) {
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - (width != 0 ? width : 8 * type.size));
    return type.shape == Shape::signed_integer ? IntegerRange{~(all / 2), all / 2} : IntegerRange{0, all};
}

std::optional<ConstValueView> ConstValueView::part(std::size_t index) const {
    if (type_->shape == Shape::variant) {
        if (index != chosen() || index >= type_->fields.size()) return std::nullopt;
        return field(type_->fields[index]);
    }
    const bool is_record = type_->shape == Shape::record;
    if (index >= (is_record ? type_->fields.size() : count())) return std::nullopt;
    if (is_record) return field(type_->fields[index]);
    const Description& element = type_->element();
    if (type_->is_contiguous())
        return ConstValueView{element, static_cast<const std::byte*>(data()) + index * element.size};
    std::optional<ConstValueView> found;
    each_element([&, position = std::size_t{0}](const ConstValueView& value) mutable {
        if (position++ == index) found = value;
    });
    return found;
}

std::optional<ValueView> ValueView::part(std::size_t index) const {
    if (type_->shape == Shape::set) return std::nullopt;
    const std::optional<ConstValueView> found = ConstValueView::part(index);
    return found ? std::optional{ValueView{*found}} : std::nullopt;
}

bool ValueView::set_bit_field(std::uint64_t bits) const {
    // Unsigned differences are right for signed ends too.
    const auto [lowest, highest] = range();
    if (bits - lowest > highest - lowest) return false;
    bit_field_->set(place_, bits);
    return true;
}

Temporary::Temporary(const Description& type) : type_(type) {
    if (type.construct == nullptr && type.made_of == nullptr)
        fail({type.name, " needs a default constructor to be read or edited."});
    if (type.size > sizeof local_ || type.alignment > alignof(std::max_align_t))
        value_ = ::operator new(type.size, std::align_val_t{type.alignment});
    Finally undo{[this] { release(); }};
    if (type.made_of != nullptr) {
        construct_values(*type.made_of, value_, type.size / type.made_of->size);
    } else {
        type.construct(value_);
    }
    undo.dismiss();
}

Temporary::Temporary(const ConstValueView& converted) : Temporary(converted.type().element()) {
    converted.type().to_plain(converted.place_, value_);
}

Temporary::~Temporary() {
    if (type_.made_of != nullptr) {
        destroy_values(*type_.made_of, value_, type_.size / type_.made_of->size);
    } else {
        type_.destroy(value_);
    }
    release();
}

void Temporary::release() {
    if (value_ != local_) ::operator delete(value_, std::align_val_t{type_.alignment});
}

}  // namespace weft::detail
