#include "engine/chain.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

using WrapperPtr = std::shared_ptr<const Wrapper>;

// A wrapper, and what its plugin declares.
class DeclaredWrapper : public Wrapper {
 public:
  explicit DeclaredWrapper(const Component& stage)
      : own_(stage.create<Wrapper>()), keeps_sparse_(stage.plugin->capabilities.sparse) {}

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    return own_->fit(sample, rest);
  }
  Shape check(const Shape& shape) const override {
    Shape next = own_->check(shape);
    next.weighted = next.weighted || shape.weighted;  // a wrapper may build its shape anew
    next.nonzeros = keeps_sparse_ ? std::min(next.nonzeros, next.rows * next.features) : 0;
    return next;
  }
  std::size_t memory(const Shape& shape) const override { return own_->memory(shape); }
  bool gives_probabilities(const Shape& shape, bool rest_does) const override {
    return own_->gives_probabilities(shape, rest_does);
  }
  Value::List candidates(const std::string& parameter, const Sample& sample) const override {
    return own_->candidates(parameter, sample);
  }

 private:
  std::unique_ptr<const Wrapper> own_;
  bool keeps_sparse_;
};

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
  AnyClasses(WrapperPtr for_many_classes, ClassifierPtr two_class)
      : wrapped_(std::move(for_many_classes), two_class), two_class_(std::move(two_class)) {}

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

void check_weights(const Plugin& plugin, const Shape& shape) {
  if (shape.weighted && !plugin.capabilities.weights)
    throw Infeasible(fmt::format("the rows have weights, which {} does not take", plugin.name));
}

}  // namespace

BuiltChain::BuiltChain(const Chain& chain, const Registry& registry)
    : last_(chain.back().create<Classifier>()) {
  for (const Component& stage : chain) {
    plugins_.push_back(stage.plugin);
    if (&stage != &chain.back()) wrappers_.push_back(std::make_shared<DeclaredWrapper>(stage));
  }
  if (last_->two_classes_only()) {
    const Component added = default_components(registry, Default::For::many_classes, {}).front();
    plugins_.push_back(added.plugin);
    for_many_classes_ = std::make_shared<DeclaredWrapper>(added);
  }
  whole_ = ending_in(last_);
}

ClassifierPtr BuiltChain::ending_in(ClassifierPtr last) const {
  if (for_many_classes_) last = std::make_shared<AnyClasses>(for_many_classes_, last);
  return cut_short(wrappers_.size(), std::move(last));
}

ClassifierPtr BuiltChain::cut_short(std::size_t stages, ClassifierPtr rest) const {
  while (stages-- > 0) rest = std::make_shared<Wrapped>(wrappers_[stages], rest);
  return rest;
}

BuiltChain::Outlook BuiltChain::check(const Shape& shape) const {
  std::vector<WrapperPtr> used = wrappers_;
  std::vector<Shape> seen{shape};
  for (std::size_t stage = 0; stage < wrappers_.size(); ++stage) {
    check_weights(*plugins_[stage], seen.back());
    seen.push_back(wrappers_[stage]->check(seen.back()));
  }
  if (for_many_classes_ && seen.back().classes > 2) {
    used.push_back(for_many_classes_);
    seen.push_back(for_many_classes_->check(seen.back()));
  }
  const Plugin& last = *plugins_[wrappers_.size()];
  check_weights(last, seen.back());
  last_->check(seen.back());
  Outlook outlook{seen.back(), last.capabilities.probabilities && last_->gives_probabilities()};
  for (std::size_t stage = used.size(); stage-- > 0;)
    outlook.probabilities = used[stage]->gives_probabilities(seen[stage], outlook.probabilities);
  return outlook;
}

}  // namespace cleave
