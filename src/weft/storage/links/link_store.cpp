// Linking and unlinking in constant time, and the two caches over the links: the order of `top_down`, and the
// index that finds cycles in deep trees.

#include <weft/storage/links/detail/link_store.hpp>

#include <mutex>

#include <weft/storage/links/private/ancestor_index.hpp>

namespace weft::detail {

struct LinkStore::Walk {
    explicit Walk(Memory& memory) : families(&memory), sources(&memory) {}

    std::mutex mutex;
    Vector<Lineage::Family> families;
    Vector<std::uint32_t> sources;
    std::uint64_t version = 0;
};

LinkStore::LinkStore(Memory& memory, const Slots& its_slots, Guard& its_guard, LinkKind its_kind)
    : slots(its_slots),
      guard(its_guard),
      kind(its_kind),
      memory_(memory),
      nodes_(memory),
      walk_(make_owned<Walk>(memory, memory)) {
    if (kind.traits.many) graph_ = make_owned<LinkGraph>(memory, memory, kind.traits.symmetric);
    if (kind.traits.data) values_ = make_owned<LinkValues>(memory, memory, *kind.type);
}

LinkStore::~LinkStore() {
    destroy_data();
}

bool LinkStore::would_close_cycle(std::uint32_t source, std::uint32_t target) const {
    if (graph_ != nullptr) return source == target || graph_->leads(target, source);
    if (count_sources(source) == 0) return source == target;
    // Most trees are shallow. They are quickest to walk, and never get an index.
    constexpr int longest_walk = 64;
    for (int step = 0; step < longest_walk; ++step) {
        if (target == source) return true;
        target = target_of(target);
        if (target == none) return false;
    }
    return reaches_by_index(target, source);
}

WEFT_COLD bool LinkStore::reaches_by_index(std::uint32_t slot, std::uint32_t above) const {
    if (ancestors_ == nullptr) ancestors_ = make_owned<AncestorIndex>(memory_, *this, memory_);
    return ancestors_->reaches(slot, above);
}

void LinkStore::make_room(std::uint32_t source, std::uint32_t target, std::size_t links) {
    if (graph_ != nullptr) {
        graph_->make_room(source);
        graph_->make_room(target);
        graph_->reserve(links);
        if (values_ != nullptr) values_->reserve(size_ + links);
    } else {
        nodes_.make_room(source);
        nodes_.make_room(target);
        if (values_ != nullptr) values_->make_room(source);
    }
}

WEFT_INLINE void LinkStore::attach(std::uint32_t source, std::uint32_t target) noexcept {
    Node& child = nodes_[source];
    Node& parent = nodes_[target];
    child.target = target + 1;
    if (parent.sources++ == 0) {
        parent.first = child.previous = child.next = source;
        ++with_sources_;
    } else {
        child.next = parent.first;
        child.previous = std::exchange(nodes_[parent.first].previous, source);
        nodes_[child.previous].next = source;
    }
}

WEFT_INLINE void LinkStore::detach(std::uint32_t source) noexcept {
    Node& child = nodes_[source];
    Node& parent = nodes_[std::exchange(child.target, 0) - 1];
    nodes_[child.previous].next = child.next;
    nodes_[child.next].previous = child.previous;
    if (parent.first == source) parent.first = child.next;
    if (--parent.sources == 0) --with_sources_;
    if (ancestors_ != nullptr) ancestors_->cut(source);
}

bool LinkStore::try_retarget(std::uint32_t source, std::uint32_t target) noexcept {
    const Node* node = nodes_.find(source);
    if (node == nullptr || nodes_.find(target) == nullptr) return false;
    if (node->target == target + 1) return true;
    if (node->target != 0) {
        detach(source);
    } else {
        ++size_;
    }
    attach(source, target);
    ++version_;
    return true;
}

void LinkStore::link(std::uint32_t source, std::uint32_t target, void* value) noexcept {
    std::uint32_t number = source;
    if (graph_ != nullptr) {
        number = graph_->link(source, target);
    } else {
        attach(source, target);
    }
    if (values_ != nullptr) move_values(*kind.type, data(number), value, 1);
    ++size_;
    ++version_;
}

void LinkStore::unlink(std::uint32_t link) noexcept {
    if (graph_ != nullptr) {
        graph_->unlink(link);
    } else {
        detach(link);
    }
    --size_;
    ++version_;
    if (values_ != nullptr) destroy_values(*kind.type, data(link), 1);
}

void LinkStore::isolate(std::uint32_t slot) noexcept {
    while (count_targets(slot) != 0) unlink(link_at(first_target(slot)));
    if (graph_ == nullptr && values_ == nullptr && ancestors_ == nullptr && count_sources(slot) != 0)
        drop_sources(slot);
    while (count_sources(slot) != 0) unlink(link_at(first_source(slot)));
}

// The whole ring goes, so it need not be mended. Walking it from both ends halves the wait for memory.
void LinkStore::drop_sources(std::uint32_t target) noexcept {
    const std::uint32_t count = std::exchange(nodes_[target].sources, 0);
    Node* ahead = &nodes_[nodes_[target].first];
    Node* behind = &nodes_[ahead->previous];
    for (std::uint32_t left = count - count / 2; left != 0; --left) {
        ahead->target = behind->target = 0;
        ahead = &nodes_[ahead->next];
        behind = &nodes_[behind->previous];
    }
    size_ -= count;
    --with_sources_;
    ++version_;
}

void LinkStore::destroy_data() noexcept {
    if (values_ == nullptr || size_ == 0 || kind.type->destroy == nullptr) return;
    each_slot([&](std::uint32_t source) {
        std::uint32_t left = count_targets(source);
        for (std::uint32_t at = first_target(source); left != 0; --left, at = next_target(at)) {
            const bool is_second_visit = kind.traits.symmetric && target_at(at) < source;
            if (!is_second_visit) destroy_values(*kind.type, data(link_at(at)), 1);
        }
    });
}

void LinkStore::clear() noexcept {
    if (size_ == 0) return;
    destroy_data();
    if (graph_ != nullptr) graph_->clear();
    nodes_.each([](std::uint32_t, Node& node) { node = {}; });
    ancestors_ = {};
    size_ = with_sources_ = 0;
    ++version_;
}

void LinkStore::shrink_to_fit() noexcept {
    nodes_.release_if([](const Node& node) { return node.target == 0 && node.sources == 0; });
    if (graph_ != nullptr) graph_->shrink_to_fit();
    if (values_ != nullptr && size_ == 0) values_->release();
    ancestors_ = {};
}

Lineage LinkStore::lineage() const {
    auto& [mutex, families, sources, version] = *walk_;
    const std::lock_guard lock{mutex};
    if (version != version_) {
        families.clear();
        sources.clear();
        nodes_.each([&](std::uint32_t slot, const Node& node) {
            if (node.sources != 0 && node.target == 0) list_tree(slot);
        });
        version = version_;
    }
    return {families, sources};
}

void LinkStore::list_tree(std::uint32_t root) const {
    Walk& walk = *walk_;
    const auto list_family = [&](std::uint32_t target) {
        if (nodes_[target].sources == 0) return;
        walk.families.push_back({target, nodes_[target].sources});
        each_source(target, [&](std::uint32_t source) { walk.sources.push_back(source); });
    };
    std::size_t next = walk.sources.size();
    for (list_family(root); next < walk.sources.size(); ++next) list_family(walk.sources[next]);
}

LinkStores::LinkStores(Memory& memory, const Slots& slots, Guard& guard)
    : ranked(&memory), no_links(memory, slots, guard, link_kind<ChildOf>), kinds_(memory), memory_(memory) {}

void LinkStores::rank(LinkStore& links) noexcept {
    if (!std::exchange(links.ranked, true)) ranked.push_back(&links);
}

LinkStore& LinkStores::operator[](LinkKind kind) {
    if (find(*kind.type) == nullptr && ranked.capacity() <= kinds_.all().size())
        ranked.reserve(2 * kinds_.all().size() + 1);
    LinkStore& links = kinds_.obtain(*kind.type, memory_, no_links.slots, no_links.guard, kind);
    if (links.kind.traits != kind.traits) {
        fail({"The link kind ", kind.type->name, " was met with two different link_traits. ",
              "Specialise them in the header that defines the kind."});
    }
    return links;
}

}  // namespace weft::detail
