/** The date expressions of DataWorks, DolphinScheduler and Airflow, as functions of the business date. */
package dev.varve.template.scheduler;
