// A scene's cars in Jolt, with the same wheels, springs, casts, engine and gears. The scene gives every field that is
// read here. Tyres and differentials are Jolt's own, and each wheel is cast in every step.
#pragma once
#include "driver.hpp"
#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

inline JPH::Ref<JPH::WheelSettings> wheel_settings(const json &vehicle, const json &own)
{
    json w = vehicle["each_wheel"];
    w.update(own);
    auto *wheel = new JPH::WheelSettingsWV;
    const V3 at = w["position"];
    wheel->mPosition = {at[0], at[1], at[2]};
    wheel->mRadius = w["radius"], wheel->mWidth = w["width"], wheel->mInertia = w["inertia"];
    wheel->mSuspensionMinLength = 0, wheel->mSuspensionMaxLength = w["travel"];
    wheel->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, w["stiffness"], w["bump_damping"]};
    wheel->mMaxSteerAngle = w["steers"] ? vehicle["steer_angle"].get<float>() : 0.0f;
    wheel->mMaxBrakeTorque = w["brake_torque"], wheel->mAngularDamping = 0;
    return wheel;
}

inline JPH::Ref<JPH::VehicleControllerSettings> controller_settings(const json &vehicle)
{
    auto *controller = new JPH::WheeledVehicleControllerSettings;
    JPH::VehicleEngineSettings &engine = controller->mEngine;
    engine.mMaxTorque = vehicle["max_torque"], engine.mInertia = vehicle["engine_inertia"];
    engine.mMinRPM = vehicle["idle_rpm"], engine.mMaxRPM = vehicle["max_rpm"];
    engine.mNormalizedTorque.Clear();
    for (float x : {0.0f, 1.0f}) engine.mNormalizedTorque.AddPoint(x, 1);
    JPH::VehicleTransmissionSettings &gearbox = controller->mTransmission;
    gearbox.mGearRatios.clear();
    for (float ratio : vehicle["gear_ratios"]) gearbox.mGearRatios.push_back(ratio);
    gearbox.mShiftDownRPM = vehicle["shift_down_rpm"], gearbox.mShiftUpRPM = vehicle["shift_up_rpm"];
    gearbox.mSwitchTime = vehicle["shift_time"];
    const int axles = int(vehicle["wheels"].size() / 2);
    for (int axle = 0; axle < axles; ++axle) {
        JPH::VehicleDifferentialSettings differential;
        differential.mLeftWheel = 2 * axle, differential.mRightWheel = 2 * axle + 1;
        differential.mDifferentialRatio = vehicle["final_drive"], differential.mEngineTorqueRatio = 1.0f / axles;
        controller->mDifferentials.push_back(differential);
    }
    return controller;
}

inline JPH::WheeledVehicleController *add_vehicle(JPH::PhysicsSystem &system, JPH::Body &body, const json &vehicle)
{
    JPH::VehicleConstraintSettings settings;
    for (const json &wheel : vehicle["wheels"]) settings.mWheels.push_back(wheel_settings(vehicle, wheel));
    for (int left = 0; left + 1 < int(settings.mWheels.size()); left += 2) {
        JPH::VehicleAntiRollBar bar;
        bar.mLeftWheel = left, bar.mRightWheel = left + 1, bar.mStiffness = vehicle["each_wheel"]["anti_roll"];
        settings.mAntiRollBars.push_back(bar);
    }
    settings.mController = controller_settings(vehicle);
    auto *constraint = new JPH::VehicleConstraint(body, settings);
    const JPH::ObjectLayer layer = body.GetObjectLayer();
    if (vehicle["cast"] == "ray")
        constraint->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(layer));
    else if (vehicle["cast"] == "sphere")
        constraint->SetVehicleCollisionTester(
            new JPH::VehicleCollisionTesterCastSphere(layer, settings.mWheels[0]->mRadius));
    else
        constraint->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(layer));
    system.AddConstraint(constraint);
    system.AddStepListener(constraint);
    return static_cast<JPH::WheeledVehicleController *>(constraint->GetController());
}
