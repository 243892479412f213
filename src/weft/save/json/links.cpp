// Reads the links of one kind from JSON. The world would refuse a bad link too, but could not name its line.
// The file may have been edited, so a value that is left out is the default, and the order of targets need
// not be kept up when pairs are added or deleted.

#include <weft/save/json/private/links.hpp>

#include <algorithm>
#include <array>
#include <map>

#include <weft/save/load/private/link_check.hpp>

namespace weft::detail::saving {
namespace {

class LinkReader {
public:
    LinkReader(StateBuilder& builder, const Destination& kind, Element entry)
        : builder_(builder),
          context_(builder.context),
          destination_(kind),
          kind_(*kind.listing),
          entry_(entry),
          links_(builder.add_links(kind_)) {}

    bool run(std::span<const Entity> living) {
        return read_pairs(living) && check_pairs() && read_values() && read_target_order();
    }

private:
    [[nodiscard]] std::span<const LinkPair> pairs() const { return links_.pairs.as<const LinkPair>(); }

    const PairIndex& index() { return index_ ? *index_ : index_.emplace(pairs()); }

    static std::optional<Element> value_in(Element pair) {
        if (pair.token() != Token::array || pair.size() != 3) return std::nullopt;
        return ++ ++pair.begin();
    }

    bool read_pairs(std::span<const Entity> living) {
        const std::optional<Element> list = entry_.find("pairs");
        if (!list) return true;
        if (!context_.expect(*list, Token::array) ||
            !context_.afford(list->size(), sizeof(LinkPair) + sizeof(Element))) {
            return false;
        }
        elements_.reserve(list->size());
        links_.pairs.reserve(list->size());
        for (const Element pair : *list) {
            std::array<Entity, 2> ends;
            const bool read = value_in(pair) ? context_.read(pair.begin(), ends[0]) &&
                                                   context_.read(pair.begin().end(), ends[1])
                                             : context_.read(pair, ends);
            if (!read) return false;
            for (const Entity end : ends) {
                if (!std::ranges::binary_search(living, end))
                    return context_.refuse(pair, {"entity ", to_string(end), " is not alive."});
            }
            links_.pairs.push(LinkPair{ends[0], ends[1]});
            elements_.push_back(pair);
        }
        return true;
    }

    bool check_pairs() {
        if (const std::optional<BadLink> bad = find_bad_link(kind_, pairs()))
            return context_.refuse(elements_[bad->index], {bad->why});
        const std::optional<std::size_t> half = kind_.link.symmetric ? index().find_half() : std::nullopt;
        return !half || context_.refuse(elements_[*half], {half_of_a_pair(*kind_.type, pairs()[*half])});
    }

    bool read_values() {
        bool was_symmetric = false;
        if (!context_.read_member(entry_, "symmetric", was_symmetric)) return false;
        const auto valued =
            std::ranges::find_if(elements_, [](Element it) { return value_in(it).has_value(); });
        if (!kind_.link.data)
            return valued == elements_.end() || context_.leave_out(carries_no_data(kind_), *valued);
        if (valued != elements_.end() && was_symmetric && !kind_.link.symmetric)
            return context_.refuse(entry_, {changed_symmetry(kind_)});
        for (std::size_t at = 0; at < elements_.size(); ++at) {
            if (stands_for_link(pairs()[at], kind_.link.symmetric) && !read_value(at)) return false;
        }
        return true;
    }

    /// The value of a symmetric link may stand with either of its directions.
    bool read_value(std::size_t at) {
        const auto [source, target] = pairs()[at];
        std::optional<Element> value = value_in(elements_[at]);
        const bool has_reverse = kind_.link.symmetric && source != target;
        const std::size_t reverse = has_reverse ? index().find({target, source}).value_or(at) : at;
        if (const std::optional<Element> other =
                reverse != at ? value_in(elements_[reverse]) : std::nullopt) {
            if (value) {
                return context_.refuse(*other,
                                       {name_link(*kind_.type, pairs()[at]),
                                        " is symmetric, and has a value in both directions. Remove one."});
            }
            value = other;
        }
        return value ? builder_.append(destination_, *value, links_.values)
                     : builder_.append_default(kind_, links_.values) != nullptr;
    }

    /// Entities that are no targets are ignored, and targets that are not mentioned come last.
    bool read_target_order() {
        std::map<Entity, std::vector<Entity>> orders;
        if (!orders_targets(kind_.link)) return true;
        if (!context_.read_member(entry_, "target_order", orders)) return false;
        std::vector<bool> placed(pairs().size());
        const auto place = [&](std::size_t at) {
            if (!placed[at]) links_.target_order.push(pairs()[at]);
            placed[at] = true;
        };
        for (const auto& [source, targets] : orders) {
            for (const Entity target : targets) {
                if (const std::optional<std::size_t> at = index().find({source, target})) place(*at);
            }
            for (const std::size_t at : index().from(source)) place(at);
        }
        return context_.afford(links_.target_order.size(), sizeof(LinkPair));
    }

    StateBuilder& builder_;
    LoadContext& context_;
    const Destination& destination_;
    const Listing& kind_;
    Element entry_;
    FlatLinks& links_;
    /// Where each pair is in the file.
    std::vector<Element> elements_;
    std::optional<PairIndex> index_;
};

}  // namespace

bool read_links_of_kind(StateBuilder& builder, const Destination& kind, Element entry,
                        std::span<const Entity> living) {
    return LinkReader{builder, kind, entry}.run(living);
}

}  // namespace weft::detail::saving
