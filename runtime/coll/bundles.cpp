// A gather or scatter of blocks of any lengths, over a tree in which only one rank of each host
// talks to other hosts. The short blocks of a subtree travel in one bundle, which says how long
// each is. A long block, and a bundle that has grown long, go straight to or from the root. So no
// rank stages much for others, and the root talks to many only when there is much to move.
//
// On an intercommunicator, the tree is over the group that the root is not in, and the root is the
// parent of that group's rank 0.
#include <algorithm>
#include <deque>
#include <optional>

#include "runtime/base/wire.hpp"
#include "runtime/coll/messages.hpp"
#include "runtime/coll/parcel.hpp"
#include "runtime/comm/hosts.hpp"

namespace tagline::coll::messages {
namespace {

constexpr std::int64_t longest_bundled_block = 16 << 10;
constexpr std::size_t longest_relayed_bundle = 128 << 10;

// In place of a length.
constexpr std::int32_t block_goes_straight = -1;
constexpr std::int32_t bundle_goes_straight = -2;
constexpr std::int32_t root_has_failed = -3;

// A binomial tree over the hosts, and one within each. Both are counted from the root, which stands
// in for its host's leader.
class HostTree {
 public:
  HostTree(const Exchange& x, int root) : size_(x.size()), roots_place_(root) {
    if (x.comm().is_inter()) {
      roots_place_ = 0;
      if (root == this_root) size_ = x.comm().peers().size();
    } else if (!x.has_team()) {
      hosts_ = &Hosts::of(x.comm());
      roots_host_ = hosts_->host_of(root);
      roots_place_ = hosts_->place_of(root);
    }
  }

  int parent_of(int rank) const {
    const Node node = node_of(rank);
    return node.place > 0 ? rank_of({node.host, node.place & (node.place - 1)})
                          : rank_of({node.host & (node.host - 1), 0});
  }

  // The nearest first.
  std::vector<int> children_of(int rank) const {
    const Node node = node_of(rank);
    std::vector<int> children;
    const auto for_each_below = [](int number, int end, auto visit) {
      for (std::int64_t step = 1; step < end - number && (number & step) == 0; step *= 2)
        visit(number + static_cast<int>(step));
    };
    for_each_below(node.place, size_of(host_at(node.host)),
                   [&](int place) { children.push_back(rank_of({node.host, place})); });
    if (node.place == 0)
      for_each_below(node.host, hosts(), [&](int host) { children.push_back(rank_of({host, 0})); });
    return children;
  }

 private:
  struct Node {
    int host;
    int place;
  };

  static int turned(int number, int steps, int end) {
    return steps < end - number ? number + steps : number - (end - steps);
  }
  int hosts() const { return hosts_ ? hosts_->count() : 1; }
  int size_of(int host) const { return hosts_ ? hosts_->size_of(host) : size_; }
  int host_at(int number) const { return turned(number, roots_host_, hosts()); }

  Node node_of(int rank) const {
    const int host = hosts_ ? hosts_->host_of(rank) : 0;
    const int place = hosts_ ? hosts_->place_of(rank) : rank;
    if (host != roots_host_) return {turned(host, hosts() - roots_host_, hosts()), place};
    return {0, turned(place, size_of(host) - roots_place_, size_of(host))};
  }
  int rank_of(Node node) const {
    const int host = host_at(node.host);
    const int place = turned(node.place, node.host == 0 ? roots_place_ : 0, size_of(host));
    return hosts_ ? hosts_->rank_at(host, place) : place;
  }

  const Hosts* hosts_ = nullptr;  // Null to take the ranks for one host.
  int size_;
  int roots_host_ = 0;
  int roots_place_;
};

bool is_bundled(const Buffer& block) { return block.bytes() <= longest_bundled_block; }

void add_block(std::string& bundle, const Buffer& block) {
  if (!is_bundled(block)) return serialize_to(bundle, block_goes_straight);
  serialize_to(bundle, static_cast<std::int32_t>(block.bytes()));
  bundle.resize(bundle.size() + block.bytes());
  pack(block, 0, bundle.data() + bundle.size() - block.bytes(), block.bytes());
}

void take_block(Exchange& x, std::string_view& bundle, std::int32_t length, const Buffer& room) {
  if (bundle.size() < static_cast<std::size_t>(length)) throw_malformed();
  length == room.bytes() ? unpack(room, 0, bundle.data(), length)
                         : x.note_disagreement(length, room.bytes());
  bundle.remove_prefix(length);
}

Task gather_at_root(Exchange& x, std::vector<int> senders, Blocks all) {
  std::vector<int> with_long_blocks;
  for (std::size_t i = 0; i < senders.size(); ++i) {
    std::string bundle;
    co_await receive_parcel(x, bundle, senders[i]);
    for (std::string_view rest = bundle; !rest.empty();) {
      const int rank = take<int>(rest);
      const auto length = take<std::int32_t>(rest);
      if (length == block_goes_straight) with_long_blocks.push_back(rank);
      if (length == bundle_goes_straight) senders.push_back(rank);
      if (length >= 0) take_block(x, rest, length, all[rank]);
    }
  }
  for (const int rank : with_long_blocks) x.expect(all[rank], rank);
  co_await x.finished();
}

// A rank's bundle is its block, and then each child's bundle. One that is left empty comes straight
// from the root.
struct Packer {
  std::string bundle_for(int rank) {
    std::string bundle;
    x.has_failed() ? serialize_to(bundle, root_has_failed) : add_block(bundle, all[rank]);
    if (!x.has_failed() && !is_bundled(all[rank])) with_long_blocks.push_back(rank);
    for (const int child : tree.children_of(rank)) {
      std::string part = bundle_for(child);
      if (part.size() > longest_relayed_bundle) send(std::exchange(part, {}), child);
      serialize_to(bundle, part);
    }
    return bundle;
  }
  void send(std::string bundle, int rank) {
    bundle.shrink_to_fit();
    send_parcel(x, under_way.emplace_back(std::move(bundle)), rank);
  }

  Exchange& x;
  const HostTree& tree;
  const Blocks& all;
  std::deque<std::string> under_way;
  std::vector<int> with_long_blocks;
};

Task scatter_from_root(Exchange& x, Blocks all, Buffer mine, int root) {
  const HostTree tree(x, root);
  Packer packer{x, tree, all};
  std::vector<int> children = root == this_root ? std::vector{0} : tree.children_of(root);
  std::ranges::reverse(children);
  for (const int child : children) packer.send(packer.bundle_for(child), child);
  for (const int rank : packer.with_long_blocks) x.send(all[rank], rank);
  if (root != this_root && !x.has_failed()) x.keep(all[root], mine);
  co_await x.finished();
}

// While it exists, peers are the ranks of the tree, and not the root's group.
class InTree {
 public:
  explicit InTree(Exchange& x) {
    if (x.comm().is_inter()) local_.emplace(x);
  }

 private:
  std::optional<Exchange::Team> local_;
};

bool is_root(const Exchange& x, int root) {
  return root == (x.comm().is_inter() ? this_root : x.rank());
}

bool is_below_root(const Exchange& x, const HostTree& tree, int root) {
  return x.comm().is_inter() ? x.rank() == 0 : tree.parent_of(x.rank()) == root;
}

}  // namespace

// A bundle is a list of ranks, each with its block.
Task gather_in_bundles(Exchange& x, Buffer mine, Blocks all, int root) {
  const HostTree tree(x, root);
  const std::vector<int> children =
      root == this_root ? std::vector<int>(1) : tree.children_of(x.rank());
  if (is_root(x, root)) {
    if (root != this_root) x.keep(mine, all[root]);
    co_await gather_at_root(x, children, all);
    co_return;
  }
  std::string bundle = serialize(x.rank());
  add_block(bundle, mine);
  const std::string notice = serialize(x.rank(), bundle_goes_straight);
  const bool has_parent = !is_below_root(x, tree, root);
  bool goes_straight = true;
  {
    const InTree in_tree(x);
    for (const int child : children) co_await receive_parcel(x, bundle, child);
    if (has_parent) {
      goes_straight = bundle.size() > longest_relayed_bundle;
      send_parcel(x, goes_straight ? notice : std::as_const(bundle), tree.parent_of(x.rank()));
    }
  }
  if (goes_straight) send_parcel(x, bundle, root);
  if (!is_bundled(mine)) x.send(mine, root);
  co_await x.finished();
}

Task scatter_in_bundles(Exchange& x, Blocks all, Buffer mine, int root) {
  if (is_root(x, root)) co_return co_await scatter_from_root(x, all, mine, root);
  const HostTree tree(x, root);
  std::string bundle;
  if (!is_below_root(x, tree, root)) {
    const InTree in_tree(x);
    co_await receive_parcel(x, bundle, tree.parent_of(x.rank()));
  }
  if (bundle.empty()) co_await receive_parcel(x, bundle, root);
  std::string_view rest = bundle;
  const auto length = take<std::int32_t>(rest);
  if (length >= 0) take_block(x, rest, length, mine);
  if (length == block_goes_straight) x.expect(mine, root);
  if (length == root_has_failed)
    x.note_failure(ErrorClass::truncate, "the ranks' counts and datatypes do not agree");
  const InTree in_tree(x);
  for (const int child : tree.children_of(x.rank())) {
    send_parcel(x, take<std::string_view>(rest), child);
  }
  co_await x.finished();
}

}  // namespace tagline::coll::messages
