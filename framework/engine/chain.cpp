#include "engine/chain.hpp"

#include <stdexcept>

namespace cleave {
namespace {

using ClassifierPtr = std::shared_ptr<const Classifier>;
using WrapperPtr = std::shared_ptr<const Wrapper>;

class Wrapped : public Classifier {
 public:
  Wrapped(WrapperPtr wrapper, ClassifierPtr rest) : wrapper_(std::move(wrapper)), rest_(std::move(rest)) {}

  ModelPtr fit(const Sample& sample) const override { return wrapper_->fit(sample, *rest_); }
  void check(const Shape& shape) const override { rest_->check(wrapper_->check(shape)); }
  std::size_t memory(const Shape& shape) const override {
    return wrapper_->memory(shape) + rest_->memory(wrapper_->check(shape));
  }

 private:
  WrapperPtr wrapper_;
  ClassifierPtr rest_;
};

// A two-class classifier, which is wrapped only where it meets more classes.
class AnyClasses : public Classifier {
 public:
  AnyClasses(WrapperPtr one_vs_rest, ClassifierPtr two_class)
      : wrapped_(std::move(one_vs_rest), two_class), two_class_(std::move(two_class)) {}

  ModelPtr fit(const Sample& sample) const override { return suited(sample.classes()).fit(sample); }
  void check(const Shape& shape) const override { suited(shape.classes).check(shape); }
  std::size_t memory(const Shape& shape) const override { return suited(shape.classes).memory(shape); }
  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const override {
    return two_class_->fit_against_rest(sample);
  }
  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    return suited(sample.classes()).leave_one_out(sample);
  }

 private:
  const Classifier& suited(std::size_t classes) const { return classes > 2 ? wrapped_ : *two_class_; }

  Wrapped wrapped_;
  ClassifierPtr two_class_;
};

}  // namespace

BuiltChain build_chain(const Chain& chain, const Registry& registry) {
  BuiltChain built{chain.back().create<Classifier>(), {}, {}};
  for (const Component& stage : chain) built.plugins.push_back(stage.plugin);
  if (built.classifier->two_classes_only()) {
    built.plugins.push_back(&registry.at("one_vs_rest"));
    built.classifier =
        std::make_shared<AnyClasses>(built.plugins.back()->create<Wrapper>(), built.classifier);
  }
  for (std::size_t stage = 0; stage + 1 < chain.size(); ++stage)
    built.wrappers.push_back(chain[stage].create<Wrapper>());
  for (auto wrapper = built.wrappers.rbegin(); wrapper != built.wrappers.rend(); ++wrapper) {
    built.classifier = std::make_shared<Wrapped>(*wrapper, built.classifier);
  }
  return built;
}

}  // namespace cleave
