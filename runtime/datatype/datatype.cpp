#include "runtime/datatype/datatype.hpp"

#include "runtime/datatype/contents.hpp"
#include "runtime/datatype/custom.hpp"

namespace tagline {

Datatype::Datatype(TypeMap map)
    : is_single_run_(map.placed.layout->kind == Layout::Kind::run),
      is_dense_(is_single_run_ && (map.extent == map.size || map.size == 0)),
      map_(std::move(map)) {}

Datatype::~Datatype() = default;

const Datatype& Datatype::on_gpu() const {
  if (is_on_gpu()) return *this;
  if (on_gpu_) return *on_gpu_;
  const auto twin = make<Datatype>(map_);
  twin->is_committed_ = true;
  twin->is_predefined_ = is_predefined_;
  twin->is_single_run_ = twin->is_dense_ = false;
  twin->which_ = which_;
  twin->name_ = name_;
  twin->on_host_ = this;
  on_gpu_ = twin;
  return *twin;
}

void Datatype::set_contents(Contents contents) {
  contents_ = std::make_unique<const Contents>(std::move(contents));
}

Ref<Datatype> Datatype::make_predefined(Predefined which, TypeMap map) {
  auto type = make<Datatype>(std::move(map));
  type->is_committed_ = type->is_predefined_ = true;
  type->which_ = which;
  type->map_.element = type.get();
  type->name_ = traits_of(which).name;
  // These two have the names that the standard's constants are synonyms of.
  if (which == Predefined::long_long) type->name_ = "MPI_LONG_LONG_INT";
  if (which == Predefined::c_float_complex) type->name_ = "MPI_C_COMPLEX";
  return type;
}

Ref<Datatype> Datatype::make_custom(Ref<const Serializer> serializer, int depth) {
  auto type = make<Datatype>(TypeMap{.depth = depth, .placed = LayoutBuilder().finish()});
  type->is_committed_ = type->is_custom_ = true;
  type->is_single_run_ = type->is_dense_ = false;
  type->serializer_ = std::move(serializer);
  return type;
}

}  // namespace tagline
